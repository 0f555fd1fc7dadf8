"""One module for each kind of part: how it is asked, typed, read, marked and tested."""
