"""The notebook widget and the server. They only carry messages between a view and its `Page`."""
