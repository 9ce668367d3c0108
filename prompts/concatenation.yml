# The feeling and the message, side by side. The shipped adapter was trained on exactly this
# prompt, and the unchanging start is computed once, so it is the quickest strategy.
#
# Variables in every strategy: {message} {emotion} {trend} {history} {voice} {opening}
messages:
  - system: Name the customer's problem or news in a few words.
  - human: "{emotion}: {message}"
  - ai: "{opening}"
