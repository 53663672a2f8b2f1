"""The invented change that docs/graph.svg shows. Run this module to print the drawing."""

from engine.graph.build import parse_file
from engine.graph.draw_svg import to_svg
from tests.graph.support import changed_file

DIFF = """
     class Cart {
         private final Stock stock;
         private String owner;

         int total(List<Item> items) {
    +        if (items == null) {
    +            throw new IllegalArgumentException("items");
    +        }
             int sum = 0;
             for (Item item : items) {
                 if (!stock.has(item)) {
    -                break;
    +                missing.add(item);
    +                continue;
                 }
    -            sum += item.price();
    +            sum += discounted(item);
             }
             return sum;
         }

         int discounted(Item item) {
             int price = item.price();
             if (item.onSale()) {
                 price -= price / 10;
             }
             return price;
         }

         String owner() {
             return owner;
         }
     }
"""


def drawing():
    return to_svg([parse_file(changed_file("src/main/java/shop/Cart.java", DIFF))])


if __name__ == "__main__":
    print(drawing())
