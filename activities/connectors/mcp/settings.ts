import { z } from 'zod';
import { paymentMethod } from '../../../policy/contracts/retail.ts';
import { httpUrl, secret, timeoutUpTo } from '../settings.ts';
import { HOLD_TOOLS, type Tool, TOOL_NAMES } from './contract.ts';

const listOf = (text: string) =>
  text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

/** `place_hold=reserve_stock, restock=off` gives the server's name for each of our tools that is in use. */
const toolNames = z
  .string()
  .default('')
  .transform((text, context) => {
    const refuse = (message: string) => context.addIssue({ code: 'custom', message });
    const names = new Map<Tool, string>(TOOL_NAMES.map((tool) => [tool, tool]));
    for (const [index, pair] of listOf(text).entries()) {
      const [, ours, theirs = ''] = /^(\w+)\s*=\s*([\w./-]+)$/.exec(pair) ?? [];
      const tool = TOOL_NAMES.find((name) => name === ours);
      if (!tool) refuse(`entry ${index + 1} must be tool=name or tool=off, for one of ${TOOL_NAMES.join(', ')}`);
      else if (theirs.toLowerCase() === 'off') names.delete(tool);
      else names.set(tool, theirs);
    }
    if (!names.has('find_operation')) refuse('find_operation cannot be off, because lost replies are looked up by it');
    if (new Set(HOLD_TOOLS.map((tool) => names.has(tool))).size > 1)
      refuse(`${HOLD_TOOLS.join(', ')} must all be on, or all be off`);
    if (new Set(names.values()).size < names.size) refuse('two tools cannot have the same name');
    return names;
  });

export const mcpVariables = {
  MCP_URL: httpUrl.optional().describe("The retailer's MCP server"),
  MCP_TOKEN: secret.describe('Sent as a bearer token. It needs every tool that is in use, and no other'),
  MCP_TOOLS: toolNames.describe("The server's own names, and what it lacks: `place_hold=reserve_stock, restock=off`"),
  MCP_PAYS: z
    .string()
    .default('')
    .transform((text) => listOf(text.toLowerCase()))
    .pipe(z.array(paymentMethod))
    .describe('The methods that `post_refund` pays, such as `card,store_credit`'),
  MCP_TIMEOUT: timeoutUpTo('12s').prefault('10s').describe('For one call; at most `12s`'),
};
export type McpVariables = z.output<z.ZodObject<typeof mcpVariables>>;
