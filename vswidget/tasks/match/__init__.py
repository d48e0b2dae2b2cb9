"""Yes or no: a row is a match if its answers to the questions make it one."""
