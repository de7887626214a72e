# The App's manifest. `npm start` without APP_ID prints a link that fills in GitHub's form from this file.
name: Council
url: "https://github.com/<owner>/council"
description: Several personas review a pull request or a decision, blind and in parallel, and the dissent stays visible.

# Whoever installs the App spends the operator's API key.
public: false

default_events:
  - issue_comment
  - issues
  - merge_group
  - pull_request
  - pull_request_review
  - pull_request_review_comment

default_permissions:
  checks: read
  contents: read
  issues: write
  merge_queues: read
  metadata: read
  pull_requests: write
  statuses: write
