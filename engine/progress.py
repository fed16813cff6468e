"""How long work reports on itself."""

from collections.abc import Callable

# Called now and then with what is being done. It may raise, to stop the work.
Progress = Callable[[str], None]
