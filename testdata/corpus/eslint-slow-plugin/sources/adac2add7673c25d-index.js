function countUses(tokens, name) {
  let count = 0;
  for (const token of tokens) if (token.value.toLowerCase() === name.toLowerCase()) count++;
  return count;
}

exports.rules = {
  "no-overused-name": {
    create: (context) => ({
      Identifier(node) {
        const { sourceCode } = context;
        if (countUses(sourceCode.getTokens(sourceCode.ast, { includeComments: true }), node.name) > 5000)
          context.report({ node, message: "This name is overused." });
      },
    }),
  },
};
