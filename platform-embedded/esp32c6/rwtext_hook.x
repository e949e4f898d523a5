INCLUDE hot.x
