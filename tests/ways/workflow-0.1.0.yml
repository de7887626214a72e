name: Council
on:
  issue_comment: { types: [created] }
  pull_request_review_comment: { types: [created] }
  issues: { types: [labeled] }
  pull_request: { types: [labeled, synchronize, ready_for_review, reopened] }
permissions: { contents: read, checks: read, statuses: read, issues: write, pull-requests: write }
jobs:
  council:
    # Other comments and labels start no runner. If your config maps more labels, add them to both lists.
    if: >-
      (github.event.comment && github.event.sender.type != 'Bot' && (contains(github.event.comment.body, '/council')
        || contains(github.event.comment.body, '/huddle') || contains(github.event.comment.body, '/6hats')))
      || contains(fromJSON('["council", "huddle"]'), github.event.label.name)
      || (github.event_name == 'pull_request' && !github.event.label
        && (contains(github.event.pull_request.labels.*.name, 'council') || contains(github.event.pull_request.labels.*.name, 'huddle')))
    # One queue for each thread. A cancel gets a group of its own, and so does not wait.
    concurrency:
      group: >-
        council-${{ github.event.issue.number || github.event.pull_request.number }}-${{
        (github.event.comment.body == '/council cancel' || startsWith(toJSON(github.event.comment.body), '"/council cancel\')
        || startsWith(toJSON(github.event.comment.body), '"/council cancel \')) && github.run_id || 'queue' }}
      queue: max
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: acme/council@v0
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
