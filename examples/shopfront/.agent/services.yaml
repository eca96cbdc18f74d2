commands:
  test: npm test

services:
  shop:
    start: PORT=3000 node src/server.js
    healthcheck: http://127.0.0.1:3000/api/products
    port: 3000
