# The App's manifest. `npm start` without APP_ID prints a link that fills in GitHub's form from this file.
name: Council
url: https://github.com/council-bot/council
description: Several personas review a pull request or a decision, blind and in parallel, and the dissent stays visible.

# Whoever installs the App spends the operator's API key.
public: false

default_events:
  - issue_comment
  - issues
  - pull_request
  - pull_request_review_comment

default_permissions:
  checks: read
  contents: read
  issues: write
  metadata: read
  pull_requests: write
  statuses: read
