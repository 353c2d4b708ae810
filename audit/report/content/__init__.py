"""What the report says, as blocks. The HTML and the Markdown are both rendered from them."""
