name: Council
on:
  issue_comment: { types: [created] }
  pull_request_review_comment: { types: [created] }
  pull_request_review: { types: [submitted] }
  issues: { types: [labeled] }
  pull_request: { types: [labeled, synchronize, ready_for_review, reopened] }
permissions: { contents: read, checks: read, statuses: read, issues: write, pull-requests: write }
jobs:
  council:
    # Other comments and labels start no runner. If your config maps more labels, name them beside these two.
    if: >-
      (github.event.sender.type != 'Bot'
        && (contains(github.event.comment.body, '/council') || contains(github.event.comment.body, '/huddle') || contains(github.event.comment.body, '/6hats')
        || contains(github.event.review.body, '/council') || contains(github.event.review.body, '/huddle') || contains(github.event.review.body, '/6hats')))
      || contains(fromJSON('["council", "huddle"]'), github.event.label.name)
      || (github.event_name == 'pull_request' && !github.event.label
        && (contains(github.event.pull_request.labels.*.name, 'council') || contains(github.event.pull_request.labels.*.name, 'huddle')))
    # One queue for each conversation. A cancel gets a group of its own, and so does not wait.
    concurrency:
      group: >-
        council-${{ github.event.issue.number || github.event.pull_request.number }}-${{
        (github.event.comment.body == '/council cancel' || startsWith(toJSON(github.event.comment.body), '"/council cancel\')
        || startsWith(toJSON(github.event.comment.body), '"/council cancel \')) && github.run_id || 'queue' }}
      queue: max
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # Council reviews itself with its own default branch, and never with a pull request's code.
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: actions/setup-node@v5
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - uses: ./
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
