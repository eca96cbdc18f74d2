const element = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

let cart;

async function api(path, body) {
  const response = await fetch(`/api${path}`, body && { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

async function showingProblems(action) {
  element('problem').textContent = '';
  await action().catch((error) => (element('problem').textContent = error.message));
}

async function changeCart(path, body) {
  cart = await (await api(path, body)).json();
  element('cart').replaceChildren(
    ...cart.items.map(({ qty, title }) => create('li', { textContent: `${qty} × ${title}` })),
  );
  element('subtotal').textContent = cart.subtotal;
}

function productRow({ sku, title, price }) {
  const add = () => changeCart(`/carts/${cart.cart_id}/items`, { sku, qty: 1 });
  const row = create('li', { textContent: `${title}: $${price}` });
  row.append(create('button', { textContent: 'Add', ariaLabel: `Add ${title}`, onclick: () => showingProblems(add) }));
  return row;
}

element('checkout').addEventListener('submit', (event) => {
  event.preventDefault();
  showingProblems(async () => {
    const fields = Object.fromEntries(new FormData(event.target));
    const order = await (await api('/orders', { ...fields, cart_id: cart.cart_id })).json();
    element('receipt').textContent = await (await api(`/orders/${order.order_id}/receipt`)).text();
    await changeCart('/carts', {});
  });
});

showingProblems(async () => {
  await changeCart('/carts', {});
  const products = await (await api('/products')).json();
  element('products').replaceChildren(...products.map(productRow));
});
