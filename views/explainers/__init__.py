"""Each page's explanation, as a function of what the page shows."""
