# yaml-language-server: $schema=https://raw.githubusercontent.com/council-bot/council/v0/council.schema.json
# Every setting is optional: https://github.com/council-bot/council/blob/main/docs/config.md
budget:
  per_run: 5 # dollars
  per_day: 20 # dollars for one pull request or issue
ignore: [] # paths that are never reviewed, as in .gitignore
