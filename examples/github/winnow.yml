# Copy to .github/workflows/, name your copy of Winnow in the last step, and add the secret ANTHROPIC_API_KEY.
name: Winnow

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited]
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions: {}

jobs:
  review:
    # Of edits, only a change of base counts: it gives the same head another diff.
    # A fork's own events get no secret and cannot post, so it waits for a member's `/winnow review`.
    if: >-
      (github.event_name == 'pull_request' && !github.event.pull_request.draft
        && (github.event.action != 'edited' || github.event.changes.base)
        && github.event.pull_request.head.repo.full_name == github.repository)
      || (startsWith(github.event.comment.body, '/winnow')
        && contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), github.event.comment.author_association)
        && (github.event.issue.pull_request || github.event.pull_request.head.repo.full_name == github.repository))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency:
      group: winnow-${{ github.event.pull_request.number || github.event.issue.number }}
    permissions:
      contents: write # GitHub asks for this to resolve threads
      pull-requests: write
      statuses: write
    steps:
      # Add no step that runs this code: after a comment it can be a fork's, and the job has secrets.
      - uses: actions/checkout@v4
        with:
          ref: refs/pull/${{ github.event.pull_request.number || github.event.issue.number }}/head
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/winnow@COMMIT
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
