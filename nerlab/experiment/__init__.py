"""Plans the grid, trains and predicts each cell, and brings in other systems."""
