# Rules that apply to any run.
rules:
  - function: /./
    max: {self: 1ms, total: 60%}
    max_growth: {self: 10%}
    single_run: true
    shares: true
    optional: true
  - slice: /./
    max: {p99: 1ms, count: 3}
    optional: true
    level: warn
  - trace:
    max: {total: 1s}
