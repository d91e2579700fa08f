import { type Command, Help } from 'commander';
import { loadProgram } from '../../clients/cli/program.ts';
import { code, table } from './markdown.ts';

const help = new Help();
const sentence = (text: string) =>
  text.replace(/^[a-z]+(?=[ ,']|$)/, (word) => word.charAt(0).toUpperCase() + word.slice(1));

function describe(command: Command): string[] {
  if (command.commands.length > 0) return command.commands.flatMap(describe);
  const rows = [
    ...command.registeredArguments.map((argument) => [
      code(argument.name()),
      sentence(help.argumentDescription(argument)),
    ]),
    ...command.options.map((option) => [code(option.flags), sentence(help.optionDescription(option))]),
  ];
  return [
    `## ${help.commandUsage(command).replace(/ [[<].*/, '')}`,
    `${sentence(command.description())}.`,
    ...(rows.length > 0 ? [`\`\`\`\n${help.commandUsage(command)}\n\`\`\``, table(['Takes', 'Meaning'], rows)] : []),
  ];
}

export const commands = async () => [
  '# Commands',
  "Run each with `npx`. They read the same [settings](settings.md) as the server. Without `DATABASE_URL` they use a running Makegood's database, or start the embedded one for as long as they need it.",
  ...describe(await loadProgram(() => true)),
];
