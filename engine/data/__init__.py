"""From files, as people save them, to counted patterns."""
