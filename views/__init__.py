"""A result becomes a figure, a component's data or words. Nothing here uses Streamlit."""
