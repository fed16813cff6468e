"""Reading files: formats/ makes a grid, plan/ says what it means, and build/ applies that."""
