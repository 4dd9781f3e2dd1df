rules:
  - function: /.*/
    max_growth: {self: 10%}
  - trace:
    max: {total: 9s}
