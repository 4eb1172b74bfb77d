"""The database: its tables, transactions on locked rows, and reads whose cost does not grow with them."""
