import { fitWithBothEntries } from '../../both-entries.js';

export async function GET() {
  return Response.json(await fitWithBothEntries());
}
