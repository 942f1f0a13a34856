"""Reading what people type, and wording what happened. Nothing here talks to Discord."""
