import { Refusal } from '../../policy/refusal.ts';
import { loadProgram } from './program.ts';

const program = await loadProgram((name) => process.argv.slice(2, 4).includes(name));
try {
  await program.parseAsync();
} catch (error) {
  // A reader such as `head` has seen enough.
  if ((error as { code?: string }).code !== 'EPIPE') {
    const problems = error instanceof Refusal ? error.problems : [];
    const lines = problems.map(({ field, cause }) => `${field}: ${cause}`);
    console.error(lines.length > 1 ? lines.join('\n') : (error as Error).message);
    process.exitCode = 1;
  }
}
// What is still open by now, such as a worker that cannot reach Temporal, must not keep the process alive.
process.stdout.write('', () => process.exit());
