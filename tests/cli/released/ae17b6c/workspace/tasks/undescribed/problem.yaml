groups:
  - { name: exact, compare: exact, tests: [files: crlf.in] }
  - { name: cleaned, tests: [files: crlf.in, { input: any text, answer: 任何 }] }
