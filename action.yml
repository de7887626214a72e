name: Council
description: Several personas review a pull request or a decision, blind and in parallel, and the dissent stays visible.
branding:
  icon: users
  color: purple
inputs:
  anthropic-api-key:
    description: An Anthropic API key, from a repository secret. Not needed with another provider.
  provider:
    description: Where Claude runs. One of anthropic (the default), bedrock, vertex and foundry.
  openai-api-key:
    description: An OpenAI API key, for the models that the config names as openai/NAME.
  github-token:
    description: The token that reads the change and posts the review.
    default: ${{ github.token }}
  config-token:
    description: A token that can read the private repository that the config extends. It serves for that file alone.
outputs:
  state:
    description: Where the pull request stands. One of passed, blocked and unreviewed.
  blockers:
    description: The number of open blockers, those of earlier reviews included. Empty when there is none and the change is unreviewed.
  unread:
    description: The number of changed files that no review has read. Empty when that is not known.
  report:
    description: The state, the open findings, the positions, the dissent and the cost, as JSON. Null when nothing was read.
  review-url:
    description: The URL of what was posted.
runs:
  using: node24
  main: dist/action/index.mjs
