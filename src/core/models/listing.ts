import * as z from 'zod';
import { Price } from '../options';

/** A price that may rise for a long prompt. `long` applies to the whole of a request with more input tokens than `over`. */
export const TieredPrice = Price.extend({ long: Price.extend({ over: z.number() }).optional() });
export type TieredPrice = z.infer<typeof TieredPrice>;

/** What the catalogue says of a model. `window` is the most input tokens that it takes. */
export const Listing = z.object({ price: TieredPrice.optional(), window: z.number().optional() });
export type Listing = z.infer<typeof Listing>;

/** Returns the owner's price for a model, or else the catalogue's. */
export function priceIn(
  prices: Record<string, Price>,
  listings: Record<string, Listing> | undefined,
  model: string,
): TieredPrice | undefined {
  return Object.hasOwn(prices, model) ? prices[model] : listings?.[model]?.price;
}
