"""The types that hold data: Patterns and Matrix."""
