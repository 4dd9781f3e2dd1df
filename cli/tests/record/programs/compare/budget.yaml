rules:
  - function: computeTax
    max_growth: { self: 50% }
