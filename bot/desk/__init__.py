"""The desk: the customer's chat page, the staff's console, and the HTTP API behind both."""
