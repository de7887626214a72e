# yaml-language-server: $schema=../council.schema.json
ignore:
  - scripts/demo/answers/
  - council.schema.json
instructions:
  "src/modes/**": A mode must be deterministic given its steps, since a resumed run replays it.
  "src/state/records.ts": Records that a release has posted must open in every later one.
