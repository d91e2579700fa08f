name: Shopify customers
kind: customers
recognised_by: [First Name, Email, [Accepts Email Marketing, Accepts Marketing], Total Spent]
column_map:
  customer_id: Customer ID
  first_name: First Name
  last_name: Last Name
  email: Email
  phone: [Phone, Default Address Phone]
  address_line1: [Default Address Address1, Address1]
  address_line2: [Default Address Address2, Address2]
  city: [Default Address City, City]
  region: [Default Address Province Code, Province Code]
  postal_code: [Default Address Zip, Zip]
  country: [Default Address Country Code, Country Code]
