export const isFarewell = (text: string) =>
  /^(?:(?:ok(?:ay)?|no(?:pe)?|great|perfect|thanks?|thank you|thx|(?:so|very) much|a lot|for (?:your|the) help|(?:good)?bye|cheers|that(?:'s|’s|s| is| was| will be) (?:all|it|everything)|nothing else|all good|have a \w+ day|for (?:now|today))[\s,.!]*)+$/i.test(
    text.trim().slice(0, 120),
  ) && /thank|thx|bye|cheers|that|nothing/i.test(text);
