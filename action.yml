name: Council
description: Several personas review a pull request or a decision, blind and in parallel, and the dissent stays visible.
branding:
  icon: users
  color: purple
inputs:
  anthropic-api-key:
    description: An Anthropic API key, from a repository secret.
    required: true
  github-token:
    description: The token that reads the change and posts the review.
    default: ${{ github.token }}
outputs:
  review-url:
    description: The URL of what was posted.
  blockers:
    description: The number of open blockers, those of earlier reviews included. Empty when the thread was not read.
  unread:
    description: The number of changed files that no review has read.
  report:
    description: The report as JSON, or null when nobody was convened.
runs:
  using: node24
  main: dist/action/index.mjs
