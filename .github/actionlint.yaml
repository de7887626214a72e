paths:
  .github/workflows/council.yml:
    # GitHub added `queue` after actionlint 1.7.12. Without it, a waiting command is dropped when another arrives.
    ignore: ['unexpected key "queue" for "concurrency" section']
