import { createShop } from './app.js';

const server = createShop().listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`Shopfront is at http://127.0.0.1:${server.address().port}`);
});
