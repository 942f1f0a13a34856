"""What the table is shown: words, buttons and pictures. It is handed views, and sends nothing."""
