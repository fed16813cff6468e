"""What the pages share: shell, state, controls, figures and components."""
