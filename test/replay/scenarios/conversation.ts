import { KETTLE, openDesk } from '../../workflows/conversations/desk.ts';

export const scenarios = {
  async 'reports-on-its-return'({ stack }) {
    const desk = await openDesk(stack);
    const waiting = await desk.say(await desk.chat(await desk.order(), 'I want to return the kettle'), 'yes');
    return (await desk.say(await desk.say(await desk.event(waiting, 'arrived'), 'Thanks, bye'), '5')).id;
  },

  async 'approved-paid-and-rated'({ stack }) {
    const desk = await openDesk(stack);
    const order = await desk.order({ lines: [{ ...KETTLE, unit_price_minor: 65_000 }] });
    const waiting = await desk.say(await desk.chat(order, 'The kettle is broken, I want a refund'), 'yes');
    await desk.decide(waiting);
    return (await desk.say(await desk.say(await desk.read(waiting), 'Thanks, bye'), '5')).id;
  },
};
