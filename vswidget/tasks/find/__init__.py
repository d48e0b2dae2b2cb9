"""Finding every match: the likeliest unread row is asked, until a stated share has been read."""
