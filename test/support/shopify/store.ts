import { connection, numberOf } from './lists.ts';

let last_id = 7_000_000_000_000;

export const now = () => new Date().toISOString().replace(/\.\d+/, '');
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const amountOf = (bag) => Number(bag.presentmentMoney.amount);
const rounded = (amount) => Math.round(amount * 1000) / 1000;

/** Shopify drops trailing zeros but one, whatever the currency. */
const decimal = (amount) => (Number.isInteger(rounded(amount)) ? rounded(amount).toFixed(1) : `${rounded(amount)}`);
const bag = (amount) => ({ presentmentMoney: { amount: decimal(amount) } });

const ALL_SCOPES = [
  'write_orders',
  'write_inventory',
  'read_products',
  'read_customers',
  'read_locations',
  'read_fulfillments',
];
const AN_ADDRESS = {
  address1: 'Keizersgracht 1',
  city: 'Amsterdam',
  zip: '1015 CJ',
  countryCodeV2: 'NL',
  firstName: 'Sam',
};

/** One store's records in the API's own shapes, with what its staff and shoppers can do. Amounts are in major units. */
export function openStore({ currency = 'EUR', scopes = ALL_SCOPES, locations = ['Amsterdam', 'Warehouse'] } = {}) {
  const nodes = new Map();
  function add(type, fields) {
    const node = { __typename: type, id: `gid://shopify/${type}/${++last_id}`, updatedAt: now(), ...fields };
    nodes.set(node.id, node);
    return node;
  }
  const all = (type) => [...nodes.values()].filter((node) => node['__typename'] === type);

  const addLocation = (name) => add('Location', { name, isActive: true, fulfillsOnlineOrders: name === 'Warehouse' });
  for (const name of locations) addLocation(name);
  const location = (name) => all('Location').find((one) => one.name === name);

  function levelOf(item, at) {
    const known = item.levels.find((level) => level.location === at);
    if (known) return known;
    const level = { location: at, available: 0, reserved: 0 };
    level.quantities = ({ names }) => names.map((name) => ({ name, quantity: level[name] }));
    item.levels.push(level);
    return level;
  }

  function addVariant({
    sku = null,
    price = 100,
    stock = {},
    options = {},
    tracked = true,
    cost = null,
    ...product
  } = {}) {
    const selectedOptions = Object.entries(options).map(([name, value]) => ({ name, value }));
    const hasOnlyDefaultVariant = selectedOptions.length === 0;
    const item = add('InventoryItem', {
      tracked,
      unitCost: cost && { amount: decimal(cost) },
      levels: [],
      inventoryLevels: connection(() => item.levels),
      variants: connection(() => all('ProductVariant').filter(({ inventoryItem }) => inventoryItem === item)),
      duplicateSkuCount: () => (sku ? all('ProductVariant').filter((other) => other.sku === sku).length - 1 : 0),
    });
    for (const [name, available] of Object.entries(stock)) levelOf(item, location(name)).available = available;
    return add('ProductVariant', {
      sku,
      price: price.toFixed(2),
      title: hasOnlyDefaultVariant ? 'Default Title' : Object.values(options).join(' / '),
      selectedOptions: hasOnlyDefaultVariant ? [{ name: 'Title', value: 'Default Title' }] : selectedOptions,
      product: add('Product', {
        title: 'Runner',
        productType: '',
        isGiftCard: false,
        status: 'ACTIVE',
        hasOnlyDefaultVariant,
        ...product,
      }),
      inventoryItem: item,
    });
  }

  const addCustomer = ({ email = `shopper-${last_id}@example.com`, phone = null, ...fields } = {}) =>
    add('Customer', {
      firstName: 'Sam',
      locale: 'en',
      defaultEmailAddress: email && { emailAddress: email },
      defaultPhoneNumber: phone && { phoneNumber: phone },
      ...fields,
    });

  function transact(
    order,
    { amount, gateway = 'shopify_payments', card = '4242', parent = null, rounding = 0, ...fields },
  ) {
    const is_card = gateway === 'shopify_payments';
    const transaction = add('OrderTransaction', {
      kind: 'SALE',
      status: 'SUCCESS',
      gateway,
      manualPaymentGateway: /^(manual|Cash on Delivery|Bank Deposit)/.test(gateway),
      createdAt: now(),
      amountSet: bag(amount),
      amountRoundingSet: rounding ? bag(rounding) : null,
      parentTransaction: parent,
      paymentDetails: is_card ? { __typename: 'CardPaymentDetails', number: `•••• •••• •••• ${card}` } : null,
      ...fields,
    });
    order.transactions.push(transaction);
    order.updatedAt = now();
    return transaction;
  }

  /** `discounts` and `tax` are the whole line's. */
  function addLine(
    order,
    { sku = 'RUN-42', price = 100, quantity = 1, discounts = [], tax = 0, rate = null, offer = false, ...fields },
  ) {
    const line = add('LineItem', {
      sku,
      name: `Goods ${sku}`,
      variant: all('ProductVariant').find((variant) => variant.sku === sku),
      quantity,
      refundableQuantity: quantity,
      originalUnitPriceSet: bag(price),
      discountAllocations: discounts.map((amount, index) => ({
        allocatedAmountSet: bag(amount),
        discountApplication: {
          __typename: 'AutomaticDiscountApplication',
          index,
          targetSelection: offer ? 'ENTITLED' : 'ALL',
        },
      })),
      taxLines: tax ? [{ priceSet: bag(tax), ratePercentage: rate }] : [],
      isGiftCard: false,
      requiresShipping: true,
      net: price * quantity - sum(discounts),
      tax,
      ...fields,
    });
    order.lines.push(line);
    order.updatedAt = now();
    return line;
  }

  function fulfil(order, fields = {}) {
    const trackingInfo = [{ company: 'PostNL', number: `3S${numberOf(order.id)}` }];
    const parcel = {
      status: 'SUCCESS',
      displayStatus: 'IN_TRANSIT',
      requiresShipping: true,
      createdAt: now(),
      trackingInfo,
    };
    order.fulfillments.push({ ...parcel, ...fields });
    Object.assign(order, { displayFulfillmentStatus: 'FULFILLED', updatedAt: now() });
  }

  /** Paid in full by card and delivered, unless `payments` and `delivered` say otherwise. */
  function addOrder({
    lines = [{}],
    shipping = null,
    duties = 0,
    payments,
    delivered = true,
    days_ago = 2,
    ...fields
  } = {}) {
    const placed_at = new Date(Date.now() - days_ago * 86_400_000).toISOString().replace(/\.\d+/, '');
    const shipping_lines = (shipping ? [shipping] : []).map(({ price, tax = 0, rate = null }) => ({
      discountedPriceSet: bag(price),
      currentDiscountedPriceSet: bag(price),
      taxLines: tax ? [{ priceSet: bag(tax), ratePercentage: rate }] : [],
    }));
    const order = add('Order', {
      name: `#${1001 + all('Order').length}`,
      processedAt: placed_at,
      sourceName: 'web',
      presentmentCurrencyCode: currency,
      taxesIncluded: true,
      dutiesIncluded: false,
      originalTotalDutiesSet: duties ? bag(duties) : null,
      displayFulfillmentStatus: 'UNFULFILLED',
      customer: fields.customer === undefined ? addCustomer() : fields.customer,
      shippingAddress: AN_ADDRESS,
      lines: [],
      shipping_lines,
      lineItems: connection(() => order.lines),
      shippingLines: connection(() => shipping_lines),
      transactions: [],
      refunds: [],
      fulfillments: [],
      ...fields,
    });
    order.email ??= order.customer?.defaultEmailAddress?.emailAddress;
    for (const line of lines) addLine(order, line);
    const added_tax = order.taxesIncluded ? 0 : sum(order.lines.map(({ tax }) => tax)) + (shipping?.tax ?? 0);
    const total = sum(order.lines.map(({ net }) => net)) + (shipping?.price ?? 0) + added_tax + duties;
    for (const payment of payments ?? [{}]) transact(order, { amount: total, ...payment });
    if (delivered) fulfil(order, { displayStatus: 'DELIVERED', deliveredAt: placed_at });
    return order;
  }

  /** `lines` are `[line, quantity]`. With no `money`, this is what an edit that removes them leaves behind. */
  function refund(order, { lines = [], shipping = 0, money = [], note = null }) {
    const items = lines.map(([lineItem, quantity]) => {
      lineItem.refundableQuantity -= quantity;
      const share = (amount) => bag(Math.round((amount * quantity * 100) / lineItem.quantity) / 100);
      return { lineItem, quantity, subtotalSet: share(lineItem.net), totalTaxSet: share(lineItem.tax) };
    });
    const [shipping_line] = order.shipping_lines;
    if (shipping)
      shipping_line.currentDiscountedPriceSet = bag(amountOf(shipping_line.currentDiscountedPriceSet) - shipping);
    const movements = money.map(({ parent = order.transactions[0], ...fields }) =>
      transact(order, { kind: 'REFUND', gateway: parent?.gateway, parent, ...fields }),
    );
    const made = add('Refund', {
      note,
      processedAt: now(),
      items,
      movements,
      refundLineItems: connection(() => items),
      refundShippingLines: connection(() =>
        shipping ? [{ subtotalAmountSet: bag(shipping), taxAmountSet: bag(0) }] : [],
      ),
      transactions: connection(() => movements),
    });
    order.refunds.push(made);
    order.updatedAt = now();
    return made;
  }

  /** It voids what was only authorised, and takes the lines off by a refund without money. */
  function cancel(order) {
    order.cancelledAt = now();
    refund(order, { lines: order.lines.map((line) => [line, line.refundableQuantity]).filter(([, left]) => left > 0) });
    const is_open = (one) =>
      one.kind === 'AUTHORIZATION' && !order.transactions.some((other) => other.parentTransaction === one);
    for (const parent of order.transactions.filter(is_open)) transact(order, { kind: 'VOID', amount: 0, parent });
  }

  return {
    currency,
    scopes: [...scopes],
    nodes,
    add,
    all,
    location,
    levelOf,
    addLocation,
    addVariant,
    addCustomer,
    addOrder,
    addLine,
    transact,
    fulfil,
    refund,
    cancel,
    stock(variant, name) {
      const { available, reserved } = levelOf(variant.inventoryItem, location(name));
      return { available, reserved };
    },
    /** The amounts that have gone back, or are on their way. */
    refunded: (order) =>
      order.transactions
        .filter(({ kind, status }) => kind === 'REFUND' && status !== 'FAILURE')
        .map(({ amountSet }) => amountOf(amountSet)),
  };
}
