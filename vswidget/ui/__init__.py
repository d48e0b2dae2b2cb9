"""The widget and its messages. js/protocol.ts describes the same messages from the other side."""
