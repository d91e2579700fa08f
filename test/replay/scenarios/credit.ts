const refundThat =
  (behaviour) =>
  async ({ stack, provider }) => {
    const shop = await stack.shop('sallie', { demo: false });
    const opened = await shop.bringBack(await shop.sell({ payments: [provider.card(10_000, behaviour)] }));
    // A refusal is final at the case's own first call, so it has no workflow of its own.
    if (behaviour !== 'refuse') return opened.remedies[0].id;
    await shop.event(opened, 'pay_another_way', { way: 'original' }, 'supervisor');
    return (await shop.event(opened, 'told_in_person')).id;
  };

export const scenarios = { 'lost-reply': refundThat('lose the reply'), refused: refundThat('refuse') };
