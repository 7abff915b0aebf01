// pi's RPC mode cannot move in the tree, so this adds a command that calls what /tree calls.
// Its argument lists how the prompts of the last turns start, oldest first, in JSON.
export default function (pi) {
  pi.registerCommand("reentry-undo", {
    description: "Go back to before the last turns",
    handler: async (argument, context) => {
      const starts = JSON.parse(argument);
      for (const entry of context.sessionManager.getBranch().toReversed()) {
        const content = entry.message?.role === "user" ? entry.message.content : [];
        const text = typeof content === "string" ? content : content[0]?.text;
        if (text?.startsWith(starts.at(-1)) && starts.pop() && starts.length === 0) {
          // Choosing a prompt moves to before it, but choosing the last row does nothing.
          const isLast = entry.id === context.sessionManager.getLeafId();
          if (isLast && context.sessionManager.getEntry(entry.parentId)?.message?.role === "user") {
            throw new Error("no row leads to between two unanswered prompts");
          }
          await context.navigateTree(isLast ? entry.parentId : entry.id, { summarize: false });
          return;
        }
      }
      throw new Error("the prompt is not on the current branch");
    },
  });
}
