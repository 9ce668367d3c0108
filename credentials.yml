# The desk's chat page and console reach Rasa through this channel.
rasa_attune.components.DeskChannel:

rest:

# Rasa's socket.io channel, with sessions that survive a reconnect.
# rasa_attune.components.SocketChannel:
#   session_persistence: true
