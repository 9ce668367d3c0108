"""Reading a customer's emotion: the networks, their training and their serving."""
