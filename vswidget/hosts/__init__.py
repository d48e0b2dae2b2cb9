"""The anywidget. It only carries messages between a page and its controller."""
