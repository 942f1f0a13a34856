"""What the cogs share: replies, buttons, forms, suggestions, pictures, the error boundary."""
